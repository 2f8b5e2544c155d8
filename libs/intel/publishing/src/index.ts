export { PublishingModule } from './publishing.module';
export { BoardListeners, type BoardNews } from './board-listeners';
